# Every built-in, on every dtype, run every way, and its gradients against finite differences.
.PHONY: sweep-test
test: sweep-test
sweep-test: $(BUILD)/tcalc $(BUILD)/builtins.json
	@OMP_WAIT_POLICY=passive python3 tests/sweep.py $^
