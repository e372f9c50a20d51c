# `make demo`, `make install`, `make uninstall` and `make dist`.
PREFIX ?= /usr/local
ROOT = $(DESTDIR)$(PREFIX)
EXAMPLES := $(wildcard scripts/examples/*.tc)
RELEASE := tcalc-$(VERSION)

.PHONY: demo install uninstall dist install-test
demo: $(BUILD)/tcalc
	@scripts/demo.sh $<

install: $(BUILD)/tcalc $(BUILD)/tcalc-language.7
	install -D -m 755 $(BUILD)/tcalc "$(ROOT)/bin/tcalc"
	install -D -m 644 man/tcalc.1 "$(ROOT)/share/man/man1/tcalc.1"
	install -D -m 644 $(BUILD)/tcalc-language.7 "$(ROOT)/share/man/man7/tcalc-language.7"
	install -D -m 644 scripts/completion.bash "$(ROOT)/share/bash-completion/completions/tcalc"
	install -D -m 644 -t "$(ROOT)/share/doc/tcalc" README.md CHANGELOG.md LICENSE
	install -D -m 644 -t "$(ROOT)/share/doc/tcalc/docs" docs/*.md
	install -D -m 644 -t "$(ROOT)/share/doc/tcalc/examples" $(EXAMPLES)

uninstall:
	rm -f "$(ROOT)/bin/tcalc" "$(ROOT)/share/man/man1/tcalc.1" \
	    "$(ROOT)/share/man/man7/tcalc-language.7" "$(ROOT)/share/bash-completion/completions/tcalc"
	rm -rf "$(ROOT)/share/doc/tcalc"

# Of the last commit.
dist: | $(BUILD)/has-dist-packages
	git archive --prefix=$(RELEASE)/ -o $(BUILD)/$(RELEASE).tar.gz HEAD

# Builds twice from nothing, so it is not part of `make test`.
install-test:
	+tests/install.sh $(RELEASE)
