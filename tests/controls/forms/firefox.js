// Preferences that make Firefox print a page's console, and show nothing else when it first starts.
user_pref("devtools.console.stdout.content", true);
user_pref("browser.aboutwelcome.enabled", false);
user_pref("browser.preonboarding.enabled", false);
user_pref("browser.startup.homepage_override.mstone", "ignore");
user_pref("datareporting.policy.dataSubmissionEnabled", false);
// It has no need of the network.
user_pref("network.dns.disabled", true);
