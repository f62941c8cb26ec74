package plugin

import (
	"os"
	"strings"
)

// pathList is a flag that can be repeated, and that takes A,B as kubectl's -f does.
type pathList []string

func (l *pathList) Set(value string) error {
	if _, err := os.Stat(value); err == nil { // a file may have a comma in its name
		*l = append(*l, value)
	} else {
		*l = append(*l, strings.Split(value, ",")...)
	}
	return nil
}

func (l *pathList) String() string { return strings.Join(*l, ",") }

// Type is the name by which cobra knows to offer the flag again.
func (*pathList) Type() string { return "stringArray" }
