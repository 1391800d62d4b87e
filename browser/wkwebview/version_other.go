//go:build !darwin

package wkwebview

func systemVersion() string { return "" }
