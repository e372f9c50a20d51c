# `make oracle` compares random programs with PyTorch; ORACLE passes arguments, as in
# ORACLE='--count 5000 --seed 2 cumsum updates'.
.PHONY: oracle
oracle: $(BUILD)/tcalc $(BUILD)/builtins.json peers
	$(PEERS_PYTHON) scripts/oracle/oracle.py $(wordlist 1,2,$^) $(ORACLE)
