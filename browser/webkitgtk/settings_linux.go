package webkitgtk

// lateCollection puts off the collector's timers while a page is busy, and then hands them to an observer
// of the run loop. GLib's loop never calls that, so the timers stop for good, and no old page is freed.
const lateCollection = "OpportunisticSweepingAndGarbageCollection"

func configure(settings ptr, userAgent string) {
	c.GObjectSet(settings, "enable-smooth-scrolling", 0, 0)
	c.GObjectSet(settings, "enable-page-cache", 0, 0)
	c.GObjectSet(settings, "javascript-can-open-windows-automatically", 1, 0)
	if userAgent != "" {
		c.WebkitSettingsSetUserAgent(settings, userAgent)
	}
	features := c.WebkitSettingsGetAllFeatures()
	defer c.WebkitFeatureListUnref(features)
	for i := range c.WebkitFeatureListGetLength(features) {
		if feature := c.WebkitFeatureListGet(features, i); c.WebkitFeatureGetIdentifier(feature) == lateCollection {
			c.WebkitSettingsSetFeatureEnabled(settings, feature, false)
		}
	}
}
