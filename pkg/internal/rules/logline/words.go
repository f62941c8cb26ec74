package logline

import "strings"

// The lists here are in lower case.

// troubleWords mark a line that has no level, or a low one, as being about a fault.
var troubleWords = []string{
	"error", "fail", "fatal", "exception", "cannot", "can't", "could not", "couldn't", "unable", "refused", "denied",
	"not found", "no such", "invalid", "missing", "not set", "required", "must be", "must not", "unknown", "unexpected",
	"timed out", "i/o timeout", "unreachable", "unavailable", "no route", "bad address", "already in use", "unbound",
	"not permitted", "read-only file", "no space", "out of memory", "does not exist", "not defined", "unrecognized",
	"waiting for", "wait for", "no response", "not ready", "not known", "nxdomain", "illegal", "unsupported",
	"forbidden", "unauthorized", "corrupt", "is empty",
}

// toleratedWords mark a fault that the program lives with, and lines that only sound like one.
var toleratedWords = []string{
	"continuing", "carrying on", "falling back", "fall back", "ignoring", "ignored", "skipping", "optional",
	"non-fatal", "running without", "starting without", "using default", "deprecat",
	"0 errors", "no errors", "errors=0", "failed=0", "error_log", "errorlog", "waiting for connections",
	"waiting for requests", "waiting for application", "waiting for child",
}

// successWords mark a program that has started. What failed before did not stop it.
var successWords = []string{
	"listening on", "listening at", "ready to accept", "server started", "serving on", "continuing",
}

// endOfWaitWords end a wait for something else.
var endOfWaitWords = []string{"is up", "is ready", "is available", "is reachable", "connected"}

// exportErrors start an error of OpenTelemetry's exporters.
var exportErrors = []string{"exception while exporting", "failed to export"}

// closingLines are what runtimes and launchers add after the program has said why.
var closingLines = []string{
	"elasticsearch did not exit normally", "elasticsearch died while", "elasticsearch exited unexpectedly",
	"for complete error details", "elifecycle",
	"worker failed to boot", "worker (pid:", "background on this error", "to display the condition",
	"http: server closed", "make: ***", "for further information visit", "for more information, see",
	"] fatal:  the database system is", // what PostgreSQL tells each client while it starts or stops
}

// npmFaults are the only lines of npm's that say more than that the program failed.
var npmFaults = []string{"missing script", "no such file", "permission denied"}

// fillerWords are those of a line such as "Application startup failed. Exiting.".
var fillerWords = strings.Fields(`
	a abort aborted aborting above after an and app application attempts boot booting bye canceled cannot code
	command container context continue could crashed down due during elasticsearch encountered err error errors
	exceeded exception exhausted exit exited exiting failed failure fatal for gave giving has in initialization
	is logs main many master max maximum non-zero not now npm occurred previous process program quitting reached
	retries run see server service shut shutdown shutting start starting startup status stopped stopping
	terminated terminating the thread to too tries unable uncaught unexpected unrecoverable up while will with
	worker`)
