package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"github.com/aicoresim/aicoresim/cli/internal/outfile"
	"github.com/aicoresim/aicoresim/cli/internal/stored"
	"github.com/aicoresim/aicoresim/cli/internal/sweep"
)

func (a *app) mergeCommand() *cobra.Command {
	f := &resultFlags{}
	cmd := &cobra.Command{
		Use:   "merge FILE.json...",
		Short: "Join the shards of a sweep into its result",
		Long: `Join the results of sweep --shard into what the whole sweep would have given. It refuses if a point is missing or
comes twice, or if the sweeps or builds differ. Given one whole result, it writes that in another form.`,
		Example: a.examples(`
			$ merge shard-*.json --save sweep.json
			$ merge sweep.json --html sweep.html`),
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error { return a.merge(cmd.Context(), paths, f) },
	}
	cmd.Flags().SortFlags = false
	f.register(cmd.Flags())
	return cmd
}

func (a *app) merge(ctx context.Context, paths []string, f *resultFlags) error {
	files := outfile.NewSet(ctx, paths)
	defer files.Discard()
	if err := f.open(files); err != nil {
		return err
	}
	var parts []sweep.Part
	for _, path := range paths {
		points, err := stored.Points(path)
		if err != nil {
			return err
		}
		parts = append(parts, sweep.Part{Name: path, Points: points})
	}
	points, err := sweep.Merge(parts)
	if err != nil {
		return err
	}
	if err := a.writeResults(points, f); err != nil {
		return err
	}
	return cmp.Or(checkComplete(points), anyPassed(points))
}
