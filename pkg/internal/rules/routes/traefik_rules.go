package routes

import (
	"go/ast"
	"go/parser"
	"go/token"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"kubectl-es-services/pkg/internal/text/lists"
)

// compareExpression evaluates the rule of an IngressRoute. Traefik reads it as a Go expression too.
func (m *Match) compareExpression(request Request) {
	e := &evaluation{request: request, unknown: "a rule of an unusual form"}
	fits := maybe
	if parsed, err := parser.ParseExpr(m.Expression); err == nil {
		fits = e.evaluate(parsed)
	}
	m.fits = fits != no
	if fits == maybe {
		m.doubt(notEvaluated(m.Route, e.unknown))
	}
	switch {
	case e.namesHost:
		m.hostRank = max(m.hostRank, anyHost+1)
	case m.fits:
		m.hostRank = max(m.hostRank, anyHost)
	}
}

type evaluation struct {
	request Request
	// unknown names the last part that could not be evaluated.
	unknown string
	// namesHost is true if a pattern for hosts matches.
	namesHost bool
}

func (e *evaluation) evaluate(expression ast.Expr) answer {
	switch node := ast.Unparen(expression).(type) {
	case *ast.CallExpr:
		return e.call(node)
	case *ast.UnaryExpr:
		if node.Op == token.NOT {
			return yes - e.evaluate(node.X)
		}
	case *ast.BinaryExpr:
		switch node.Op {
		case token.LAND:
			return min(e.evaluate(node.X), e.evaluate(node.Y))
		case token.LOR:
			return max(e.evaluate(node.X), e.evaluate(node.Y))
		}
	}
	return maybe
}

func (e *evaluation) call(call *ast.CallExpr) answer {
	name, isNamed := call.Fun.(*ast.Ident)
	var arguments []string
	for _, argument := range call.Args {
		if literal, isLiteral := argument.(*ast.BasicLit); isLiteral {
			text, _ := strconv.Unquote(literal.Value) // a number gives no text
			arguments = append(arguments, text)
		}
	}
	if !isNamed || len(arguments) == 0 {
		return maybe
	}
	fits := e.matcher(name.Name, arguments)
	if fits == maybe {
		e.unknown = "this form of the matcher " + name.Name
	}
	return fits
}

// version2Pattern matches a pattern in the syntax of Traefik 2, such as {name:[a-z]+}.
var version2Pattern = regexp.MustCompile(`\{[A-Za-z]`)

func (e *evaluation) matcher(name string, arguments []string) answer {
	request, first := e.request, arguments[0]
	switch name {
	case "Header", "HeaderRegexp":
		return matchAny(name, arguments, request.Header.Values(first))
	case "Query", "QueryRegexp":
		return matchAny(name, arguments, request.query()[first])
	}
	if len(arguments) > 1 { // only Traefik 2 takes a list
		each := lists.Map(arguments, func(argument string) answer { return e.matcher(name, []string{argument}) })
		return min(slices.Max(each), maybe)
	}
	if version2Pattern.MatchString(first) {
		return maybe
	}
	switch name {
	case "Host":
		if strings.Contains(first, "*") { // only newer versions take a wildcard
			return min(answerOf(rankHost(arguments, request.RoutedHost(), false) != noHost), maybe)
		}
		return answerOf(strings.EqualFold(strings.TrimSuffix(first, "."), request.RoutedHost()))
	case "HostRegexp":
		fits := search(first, request.RoutedHost())
		e.namesHost = e.namesHost || fits == yes && search(first, "x") == no
		return fits
	case "Method":
		return answerOf(strings.EqualFold(first, request.Method))
	case "Path":
		return answerOf(request.RequestPath() == first)
	case "PathPrefix":
		return answerOf(strings.HasPrefix(request.RequestPath(), first))
	case "PathRegexp":
		return search(first, request.RequestPath())
	}
	return maybe
}

// matchAny takes a matcher whose arguments are a name and a value, and the values that the request has for the name.
func matchAny(matcher string, arguments, values []string) answer {
	if len(arguments) != 2 {
		return maybe
	}
	fits := no
	for _, value := range values {
		if strings.HasSuffix(matcher, "Regexp") {
			fits = max(fits, search(arguments[1], value))
		} else {
			fits = max(fits, answerOf(value == arguments[1]))
		}
	}
	return fits
}
