# `make oracle` compares random programs with PyTorch; ORACLE passes arguments, as in
# ORACLE='--count 5000 --seed 2 cumsum updates'.
# The language follows PyTorch 2.10, and later ones differ in corners, so the peers will not serve.
# ORACLE_PYTHON may name a Python that has that version.
REFERENCE := $(BUILD)/reference
ORACLE_PYTHON ?= $(REFERENCE)/bin/python

$(REFERENCE)/installed:
	$(call install_python,'torch==2.10.*' numpy scipy mpmath)

.PHONY: oracle
oracle: $(BUILD)/tcalc $(BUILD)/builtins.json \
        $(if $(filter $(REFERENCE)/bin/python,$(ORACLE_PYTHON)),$(REFERENCE)/installed)
	$(ORACLE_PYTHON) scripts/oracle/oracle.py $(wordlist 1,2,$^) $(ORACLE)
