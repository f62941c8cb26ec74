package plugin

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"kubectl-es-services/pkg/report"
	"kubectl-es-services/plugin/internal/render"
)

func (a *app) codesCommand() *cobra.Command {
	o := &output{}
	command := &cobra.Command{
		Use:   "codes [CODE]",
		Short: "Show the catalogue of findings",
		Example: `  # Every code, with what it means
  kubectl es-services codes

  # One code, with what to do about it
  kubectl es-services codes SelectorMismatch`,
		Args:              arguments(0, 1, "at most one code"),
		ValidArgsFunction: completeCodes,
		RunE:              func(_ *cobra.Command, args []string) error { return a.runCodes(o, args) },
	}
	o.addTo(command, "wide")
	return command
}

func (a *app) runCodes(o *output, args []string) error {
	if err := o.validate(); err != nil {
		return err
	}
	codes := report.Catalogue()
	if len(args) > 0 {
		info, err := lookUpCode(args[0])
		if err != nil {
			return err
		}
		codes = []report.CodeInfo{info}
	}
	slices.SortFunc(codes, func(x, y report.CodeInfo) int { return strings.Compare(string(x.Code), string(y.Code)) })
	return a.print(o, report.Codes{Codes: codes}, nil, func(style render.Style) string { return style.Codes(codes) })
}

func lookUpCode(name string) (report.CodeInfo, error) {
	var similar []string
	for _, info := range report.Catalogue() {
		code, typed := strings.ToLower(string(info.Code)), strings.ToLower(name)
		if code == typed {
			return info, nil
		}
		if len(typed) >= 4 && (strings.Contains(code, typed) || strings.HasPrefix(code, typed[:min(len(typed), 8)])) {
			similar = append(similar, string(info.Code))
		}
	}
	if len(similar) > 0 {
		choices := strings.Join(similar[:min(3, len(similar))], " or ")
		return report.CodeInfo{}, fmt.Errorf("no code %q; did you mean %s?", name, choices)
	}
	return report.CodeInfo{}, fmt.Errorf("no code %q; '%s codes' lists them", name, displayName)
}
