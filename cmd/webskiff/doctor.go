package main

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"github.com/webskiff/webskiff/browser/conformance"
	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/wkwebview"
	"github.com/webskiff/webskiff/internal/report"
	"github.com/webskiff/webskiff/internal/verdict"
)

func doctorCommand(choice *engineChoice) *cobra.Command {
	command := &cobra.Command{
		Use:     "doctor",
		Short:   "Say what is missing, then load, click and capture a page",
		Long:    "Says what is missing and how to get it, then loads, clicks and captures a page.\nWith --report it runs every check, and writes a file for a bug report, with no private data.",
		Example: examples("doctor\ndoctor --engine chrome\ndoctor --report"),
		Args:    cobra.NoArgs,
	}
	wantsReport := command.Flags().Bool("report", false, "run every check, and write "+report.Name+" in the current folder")
	command.RunE = func(command *cobra.Command, _ []string) error {
		if !*wantsReport {
			return examine(command.Context(), choice, new(report.Report), "navigation", "trusted clicks", "trusted keys", "screenshots line up")
		}
		findings := report.New(version, choice.settings)
		failure := examine(command.Context(), choice, findings)
		if isUsage(failure) {
			return failure
		}
		if failure != nil && len(findings.Checks) == 0 {
			findings.Check(verdict.Result{Name: "choosing the engine", Status: verdict.Failed, Detail: failure.Error()})
		}
		if err := os.WriteFile(report.Name, findings.Text(), 0o644); err != nil {
			return fmt.Errorf("the report was not written: %w", err)
		}
		printLine("wrote " + report.Name)
		return failure
	}
	return command
}

// examine prints what it finds, and adds it to findings. With no check named, it runs them all.
func examine(ctx context.Context, choice *engineChoice, findings *report.Report, only ...string) error {
	options, err := choice.poolOptions()
	if err != nil {
		return err
	}
	driver, reason, err := options.Engines.Choose(options.Engine)
	if err != nil {
		return err
	}
	findings.IsLocal = driver.Address == "" && !driver.Can(engine.Attach) && options.EngineOptions["grid"] == ""
	say := func(line string) {
		printLine(line)
		findings.Notes = append(findings.Notes, line)
	}
	fmt.Printf("webskiff %s on %s/%s, built with %s\n", version, runtime.GOOS, runtime.GOARCH, runtime.Version())
	for _, each := range options.Engines {
		say(describeEngine(each))
	}
	say(fmt.Sprintf("using %s: %s", driver.Name, reason))
	return grade(driver.Name, func(yield func(verdict.Result) bool) {
		keep := func(result verdict.Result) bool {
			findings.Check(result)
			return yield(result)
		}
		if driver.Name == wkwebview.Driver().Name {
			keep(verdict.Judge("bindings", func() { auditBindings(say) }))
		}
		conformance.Run(ctx, driver, conformance.Options{EngineOptions: options.EngineOptions, Only: only})(keep)
	}, false)
}

func auditBindings(say func(string)) {
	total, missing, fallbacks, err := wkwebview.Audit()
	verdict.Check(err)
	say(fmt.Sprintf("%d bindings held against the live runtime; private ones that fall back: %q", total, fallbacks))
	verdict.Expect(len(missing) == 0, "this macOS lacks %s", strings.Join(missing, ", "))
}
