package wkwebview

import "syscall"

// systemVersion returns macOS's version, such as "14.5".
func systemVersion() string {
	version, _ := syscall.Sysctl("kern.osproductversion")
	return version
}
