// Stops at a breakpoint in the main goroutine, and in another.
package main

import "runtime"

func main() {
	done := make(chan bool)
	runtime.Breakpoint()
	go func() {
		runtime.Breakpoint()
		done <- true
	}()
	<-done
}
