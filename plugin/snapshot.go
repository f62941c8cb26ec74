package plugin

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"kubectl-es-services/pkg/inspect"
	"kubectl-es-services/plugin/internal/render"
)

func (a *app) snapshotCommand() *cobra.Command {
	f := &sourceFlags{}
	command := &cobra.Command{
		Use:   "snapshot FILE",
		Short: "Save what was read to a file that is safe to share",
		Long: `The file holds names, labels, addresses, images and Event messages. It holds no
Secret data, commands, arguments or configuration. It is JSON, or YAML if FILE
ends in .yaml, and is compressed if FILE ends in .gz. FILE - is standard output.
An existing FILE is replaced only if it is a snapshot or is empty.`,
		Example: `  # Keep the evidence of an incident
  kubectl es-services snapshot -n shop shop.json.gz

  # Later, or on another machine
  kubectl es-services explain -f shop.json.gz`,
		Args: arguments(1, 1, "one argument, the file to write"),
		RunE: func(command *cobra.Command, args []string) error { return a.runSnapshot(command, f, args[0]) },
	}
	f.addSource(command)
	return command
}

func (a *app) runSnapshot(command *cobra.Command, f *sourceFlags, path string) error {
	if err := checkSnapshotPath(path, f.files); err != nil {
		return err
	}
	source, err := a.open(f)
	if err != nil {
		return err
	}
	snapshot, err := source.Snapshot(command.Context(), source.namespace)
	source.progress.stop()
	if err != nil {
		return err
	}
	a.sayNotes(snapshot.Notes)
	if path == "-" {
		_, err = snapshot.Encode(a.out)
		return err
	}
	objects, err := snapshot.WriteFile(command.Context(), path)
	if err == nil {
		a.say(render.Text(fmt.Sprintf("Wrote %d objects to %s.", objects, path)))
	}
	return err
}

// checkSnapshotPath refuses a file that must not be replaced, before any time is spent on reading.
func checkSnapshotPath(path string, inputs []string) error {
	if path == "-" {
		return nil
	}
	if target, err := os.Stat(path); err == nil {
		for _, input := range inputs {
			if read, err := os.Stat(input); err == nil && os.SameFile(read, target) {
				return usagef("%s is also the input, and a snapshot keeps only part of that; choose another name", path)
			}
		}
	}
	return inspect.CheckSnapshotPath(path)
}
