package wkwebview

// These have Apple's names, and a test holds them against Apple's values.
const (
	nsApplicationActivationPolicyAccessory                 = 1
	nsActivityUserInitiatedAllowingIdleSystemSleep         = 15728639
	nsActivityLatencyCritical                              = 1095216660480
	nsWindowStyleMaskBorderless                            = 0
	nsWindowStyleMaskTitled                                = 1
	nsWindowStyleMaskClosable                              = 2
	nsBackingStoreBuffered                                 = 2
	nsBitmapImageFileTypePNG                               = 4
	nsEventTypeLeftMouseDown                               = 1
	nsEventTypeLeftMouseUp                                 = 2
	nsEventTypeRightMouseDown                              = 3
	nsEventTypeRightMouseUp                                = 4
	nsEventTypeMouseMoved                                  = 5
	nsEventTypeLeftMouseDragged                            = 6
	nsEventTypeRightMouseDragged                           = 7
	nsEventTypeKeyDown                                     = 10
	nsEventTypeKeyUp                                       = 11
	nsEventTypeFlagsChanged                                = 12
	nsEventTypeOtherMouseDown                              = 25
	nsEventTypeOtherMouseUp                                = 26
	nsEventTypeOtherMouseDragged                           = 27
	nsEventModifierFlagShift                               = 131072
	nsEventModifierFlagControl                             = 262144
	nsEventModifierFlagOption                              = 524288
	nsEventModifierFlagCommand                             = 1048576
	wkUserScriptInjectionTimeAtDocumentStart               = 0
	wkNavigationActionPolicyAllow                          = 1
	wkNavigationActionPolicyDownload                       = 2
	wkNavigationResponsePolicyAllow                        = 1
	wkNavigationResponsePolicyDownload                     = 2
	wkErrorJavaScriptExceptionOccurred                     = 4
	nsURLErrorCancelled                                    = -999
	nsURLErrorAppTransportSecurityRequiresSecureConnection = -1022
	nsURLSessionAuthChallengeUseCredential                 = 0
	nsURLSessionAuthChallengePerformDefaultHandling        = 1
	nsURLCredentialPersistenceForSession                   = 1
	nsEventMaskKeyDown                                     = 1024
	nsActivityIdleDisplaySleepDisabled                     = 1099511627776
	wkInactiveSchedulingPolicyNone                         = 2
	wkMediaAudioMuted                                      = 1
	wkPermissionDecisionDeny                               = 2
)
