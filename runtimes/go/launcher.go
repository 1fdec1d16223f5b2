//go:build go1.18

package redcheck

import (
	"bufio"
	"fmt"
	"os"
	"strings"
)

// launch makes this process one that only starts test binaries, which costs Go a fraction of what it costs Node.
// Each line that it reads holds a folder, a program and its arguments, with zero bytes between them.
func launch(variable string) {
	os.Unsetenv(variable)
	nothing, _ := os.Open(os.DevNull)
	for requests := bufio.NewReader(os.Stdin); ; {
		request, err := requests.ReadString('\n')
		if err != nil {
			os.Exit(0)
		}
		words := strings.Split(strings.TrimSuffix(request, "\n"), "\x00")
		os.Setenv("PWD", words[0])
		code := -1
		settings := os.ProcAttr{Dir: words[0], Files: []*os.File{nothing, os.Stdout, os.Stdout}}
		if process, err := os.StartProcess(words[1], words[1:], &settings); err != nil {
			fmt.Println(err)
		} else if state, err := process.Wait(); err == nil {
			code = state.ExitCode()
		}
		fmt.Printf("\x00redcheck-exit %d\x00", code)
	}
}
