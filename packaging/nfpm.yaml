name: crawlwatch
arch: ${ARCH}
version: ${VERSION}
section: admin
maintainer: The crawlwatch authors
license: MIT
description: Monitor for web scrapers that catches the ones that break silently
recommends: [ca-certificates]
umask: 0o022
contents:
  - { src: dist/stage/crawl-*, dst: /usr/bin/ }
  - { src: dist/stage/systemd/*, dst: /usr/lib/systemd/system/ }
  - { src: dist/host/crawlwatch.toml, dst: /etc/crawlwatch/crawlwatch.toml, type: config|noreplace }
  - { src: packaging/env, dst: /etc/crawlwatch/env, type: config|noreplace, file_info: { mode: 0o600 } }
  - { src: dist/stage/man/*, dst: /usr/share/man/man1/ }
  - { src: dist/stage/completions/bash/*, dst: /usr/share/bash-completion/completions/ }
  - { src: dist/stage/completions/fish/*, dst: /usr/share/fish/vendor_completions.d/ }
  - { src: dist/stage/completions/zsh/*, dst: /usr/share/zsh/vendor-completions/, packager: deb }
  - { src: dist/stage/completions/zsh/*, dst: /usr/share/zsh/site-functions/, packager: rpm }
  - { src: dist/stage/docs/*, dst: /usr/share/doc/crawlwatch/ }
  - { src: dist/stage/crontab.example, dst: /usr/share/doc/crawlwatch/crontab.example }
  - { src: CHANGELOG.md, dst: /usr/share/doc/crawlwatch/CHANGELOG.md }
  - { src: LICENSE, dst: /usr/share/doc/crawlwatch/copyright }
  - { src: dist/stage/licenses, dst: /usr/share/doc/crawlwatch/licenses, type: tree, packager: deb }
  - { src: dist/stage/licenses, dst: /usr/share/licenses/crawlwatch, type: tree, packager: rpm }
scripts:
  postinstall: packaging/postinstall
  preremove: packaging/preremove
