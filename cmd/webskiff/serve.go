package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/webskiff/webskiff/browser"
	"github.com/webskiff/webskiff/rpc"
	"github.com/webskiff/webskiff/rpc/mcp"
	"github.com/webskiff/webskiff/rpc/transport"
)

func addListenFlag(command *cobra.Command) *string {
	return command.Flags().String("listen", "", "take clients on unix:PATH or ws://HOST:PORT instead; the token is WEBSKIFF_TOKEN, or a new one")
}

// listen prints the address, with its token, once clients can connect.
func listen(address string) (transport.Listener, error) {
	listener, err := transport.Listen(address, os.Getenv("WEBSKIFF_TOKEN"))
	if err == nil {
		printLine(listener.Address())
	}
	return listener, err
}

func serveCommand(choice *engineChoice) *cobra.Command {
	command := &cobra.Command{
		Use: "serve", Short: "Speaks JSON-RPC, on standard input and output or on a socket", Args: cobra.NoArgs,
		Example: `  echo '{"jsonrpc":"2.0","id":1,"method":"initialize"}' | webskiff serve` + "\n" + examples("serve --listen ws://127.0.0.1:0"),
	}
	address := addListenFlag(command)
	command.RunE = func(command *cobra.Command, _ []string) error {
		return choice.withPool(func(pool *browser.Pool) error {
			if *address != "" {
				listener, err := listen(*address)
				if err == nil {
					rpc.ServeClients(command.Context(), pool, listener)
				}
				return err
			}
			conn, err := transport.Stdio()
			if err == nil {
				rpc.Serve(command.Context(), rpc.WithAgent(pool), conn)
			}
			return err
		})
	}
	return command
}

func mcpCommand(choice *engineChoice) *cobra.Command {
	command := &cobra.Command{
		Use: "mcp", Short: "Serves tools of the Model Context Protocol on standard input and output", Args: cobra.NoArgs,
		Example: "  claude mcp add webskiff -- webskiff mcp --brief\n" + examples("mcp --profile work --allowed-origins '*.example.com'"),
	}
	readOpen := addOpenFlags(command, "brief")
	allTools := command.Flags().Bool("all-tools", false, "also offer the rarer tools, such as those for debugging a web app")
	readRun := addRunFlags(command, readOpen)
	command.RunE = func(command *cobra.Command, _ []string) error {
		open, _ := readOpen()
		ceiling, hooks, err := readRun()
		if err != nil {
			return err
		}
		return choice.withPool(func(pool *browser.Pool) error {
			conn, err := transport.Stdio()
			if err == nil {
				mcp.Serve(command.Context(), pool, mcp.Options{Version: version, AllTools: *allTools, Open: open, Run: ceiling, Hooks: hooks}, conn)
			}
			return err
		})
	}
	return command
}
