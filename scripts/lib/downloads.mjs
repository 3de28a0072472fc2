// Importing or running this installs both hosts and a browser, unless they are there.
import { installBrowser } from './browser.mjs'
import { installNewHost, installOldHost } from './hosts.mjs'

installOldHost()
installNewHost()
installBrowser()
