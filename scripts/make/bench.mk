# `make bench` times tcalc beside its peers; BENCH passes arguments, as in BENCH='--reuse solve'.
# `make bench-all` surveys every function and file format, and prints the ratios worst first.
# PEERS_PYTHON may name a Python that has the peers. Otherwise they are installed under build/.
PEERS := $(BUILD)/peers
PEERS_PYTHON ?= $(PEERS)/bin/python
PEER_PACKAGES := torch numpy scipy numexpr jax polars mpmath safetensors

.PHONY: bench bench-all peers
peers: $(if $(filter $(PEERS)/bin/python,$(PEERS_PYTHON)),$(PEERS)/installed)

# An environment of its own, with Python from conda-forge if that is at hand, and these packages.
define install_python
rm -rf $(@D)
$(if $(shell command -v micromamba),\
    micromamba create -y -p $(abspath $(@D)) --override-channels -c conda-forge python=3.13 pip,\
    python3 -m venv $(@D))
$(@D)/bin/pip install $(1)
touch $@
endef

$(PEERS)/installed:
	$(call install_python,$(PEER_PACKAGES))

RUN_BENCH = $(PEERS_PYTHON) scripts/bench/bench.py --tcalc $(BUILD)/tcalc --folder $(BUILD)/bench

bench: $(BUILD)/tcalc peers
	$(RUN_BENCH) $(BENCH)

bench-all: $(BUILD)/tcalc $(BUILD)/builtins.json peers
	$(RUN_BENCH) --all $(BUILD)/builtins.json $(BENCH)
