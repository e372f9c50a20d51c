# `make bench` times tcalc beside its peers; BENCH passes arguments, as in BENCH='--reuse solve'.
# PEERS_PYTHON may name a Python that has the peers. Otherwise they are installed under build/.
PEERS := $(BUILD)/peers
PEERS_PYTHON ?= $(PEERS)/bin/python
PEER_PACKAGES := numpy scipy numexpr jax polars mpmath safetensors

.PHONY: bench peers
peers: $(if $(filter $(PEERS)/bin/python,$(PEERS_PYTHON)),$(PEERS)/installed)

$(PEERS)/installed:
	rm -rf $(PEERS)
	if command -v micromamba >/dev/null; then \
	    micromamba create -y -p $(abspath $(PEERS)) --override-channels -c conda-forge \
	        python=3.12 pytorch-cpu=2.10 $(PEER_PACKAGES); \
	else \
	    python3 -m venv $(PEERS) && $(PEERS)/bin/pip install 'torch==2.10.*' $(PEER_PACKAGES); \
	fi
	touch $@

bench: $(BUILD)/tcalc peers
	$(PEERS_PYTHON) scripts/bench/bench.py --tcalc $< --folder $(BUILD)/bench $(BENCH)
