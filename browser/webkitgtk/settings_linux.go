package webkitgtk

// lateCollection puts off collecting garbage while a page is busy. In WebKitGTK 2.50, a collection that is
// put off for too long is never taken up again, and from then on no old page is freed.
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
