package ingest

import "testing"

func TestARuntimeKeepsOnlyTheNameOfAProgram(t *testing.T) {
	for message, want := range map[string]string{
		`exec: "pg_isready -W hunter": not found`: `exec: "pg_isready ***": not found`,
		`exec: \"check -W hunter\": not found`:    `exec: \"check ***\": not found`,
		`exec: "curl": executable file not found`: `exec: "curl": executable file not found`,
	} {
		if got := safeMessage(message); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
