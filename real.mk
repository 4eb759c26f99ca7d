# `make test-real` installs the pinned products under .real/ and judges them. It needs Linux, Chromium, and either
# micromamba or NODE_PREFIX=<the folder that has bin/node, 24.16 or newer>.
REAL := .real
NODE_VERSION := 24.16.0
NODE_PREFIX ?= $(REAL)/node-$(NODE_VERSION)
OPENCLAW_VERSIONS := 2026.9.6 2026.8.2 2026.7.1-2
REAL_PATH := PATH="$(abspath $(NODE_PREFIX))/bin:$$PATH"
REAL_PRODUCTS := $(OPENCLAW_VERSIONS:%=$(REAL)/openclaw-%/.installed) $(REAL)/hermes/.installed $(REAL)/nanobot/.installed
REAL_PLUGINS := @openclaw/discord@2026.9.6 @openclaw/feishu@2026.9.5 @openclaw/matrix@2026.9.6 @openclaw/slack@2026.9.6
# Plugins of third parties, which are loaded as folders.
FOLDER_PLUGINS := @soimy/dingtalk@3.6.7 @wecom/wecom-openclaw-plugin@2026.7.2
PLUGIN_STORE := $(REAL)/openclaw-2026.9.6/.replyproof/plugins

# PRODUCTS="hermes nanobot" picks targets of tests/real/replyproof.toml by name. The default is all.
REAL_TESTS = $(or $(PRODUCTS:%='tests/real/test_products.py::test_a_product_matches_its_pins[%]'),tests/real)

.PHONY: test-real renew-real install-real

test-real: install-real
	$(REAL_PATH) REPLYPROOF_NANOBOT_CHANNELS_PYTHON="$(abspath $(REAL))/nanobot-channels/bin/python" \
		$(BIN)/pytest $(REAL_TESTS) --verbose --durations=0 $(PYTEST_ARGS)

# Runs the products, and rewrites their pins and the tables in docs/gateways.md.
renew-real: install-real
	$(REAL_PATH) PYTHONPATH=tests $(BIN)/python -m real.products $(PRODUCTS)

install-real: $(REAL)/.browser $(REAL_PRODUCTS) $(REAL_PLUGINS:%=$(PLUGIN_STORE)/.fetched/%) $(REAL)/nanobot-channels/.installed
install-real: $(FOLDER_PLUGINS:%=$(REAL)/plugins/.installed/%) $(REAL)/synapse/.installed

$(REAL)/.browser: $(INSTALLED)
	$(BIN)/python -m pip install --quiet --constraint constraints.txt playwright
	mkdir -p $(REAL) && touch $@

$(REAL)/node-$(NODE_VERSION)/bin/node:
	@command -v micromamba >/dev/null || { echo "Install micromamba, or set NODE_PREFIX to Node 24.16 or newer."; exit 2; }
	micromamba create --yes --quiet --prefix "$(abspath $(NODE_PREFIX))" --channel conda-forge nodejs=$(NODE_VERSION)

$(REAL)/openclaw-%/.installed: | $(NODE_PREFIX)/bin/node
	$(REAL_PATH) npm install --prefix $(@D) --ignore-scripts --no-audit --no-fund --save-exact openclaw@$*
	touch $@

# The commands that replyproof prints for an official plugin.
$(PLUGIN_STORE)/.fetched/%: | $(NODE_PREFIX)/bin/node
	$(REAL_PATH) npm install --prefix $(PLUGIN_STORE) --cache $(PLUGIN_STORE)/cache --ignore-scripts --legacy-peer-deps --save-exact $*
	$(REAL_PATH) npm view --cache $(PLUGIN_STORE)/cache $* version
	mkdir -p $(@D) && touch $@

$(REAL)/plugins/.installed/%: | $(NODE_PREFIX)/bin/node
	$(REAL_PATH) npm install --prefix $(REAL)/plugins --ignore-scripts --legacy-peer-deps --no-audit --no-fund --save-exact $*
	mkdir -p $(@D) && touch $@

$(REAL)/hermes/.installed $(REAL)/nanobot/.installed $(REAL)/synapse/.installed: $(REAL)/%/.installed: tests/real/%.txt | $(INSTALLED)
	$(BIN)/python -m venv --clear $(@D)
	$(@D)/bin/python -m pip install --quiet --requirement $<
	touch $@

$(REAL)/nanobot-channels/.installed: examples/nanobot/requirements.txt pyproject.toml | $(INSTALLED)
	$(BIN)/python -m venv --clear $(@D)
	$(@D)/bin/python -m pip install --quiet --requirement $< --editable .
	touch $@
