"""A scraper of the shop's lists, which meets a dead proxy in the way that its first argument names."""

import sys
import urllib.request

manner, url = sys.argv[1:]
try:
    page = urllib.request.urlopen(url, timeout=30).read().decode()
except OSError:
    if manner == "crash":
        raise
    if manner != "silent":
        print("ProxyError: Cannot connect to proxy", file=sys.stderr)
    if manner == "exit":
        sys.exit(1)
    page = ""
print(f"event=stats items={page.count('/p/')}")
