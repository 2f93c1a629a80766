"""What to fetch: scope, links, redirects, sitemaps, traps and logins."""
