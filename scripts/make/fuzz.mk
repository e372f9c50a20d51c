# A fuzz target is tests/fuzz/NAME.c, with its inputs in tests/fuzz/corpus/NAME/.
# `make fuzz-replay`, a part of `make test`, runs each on those inputs and needs no clang.
# `make fuzz [FUZZ=NAME] [FUZZ_SECONDS=N]` looks for more with libFuzzer, under ASan and UBSan.
FUZZ_TARGETS := $(notdir $(wildcard tests/fuzz/corpus/*))
FUZZ ?= $(FUZZ_TARGETS)
FUZZ_SECONDS ?= 300
FUZZ_REPLAYS := $(FUZZ_TARGETS:%=fuzz-replay-%)
FUZZ_RUNS := $(FUZZ_TARGETS:%=fuzz-run-%)

.PHONY: fuzz fuzz-replay $(FUZZ_REPLAYS) $(FUZZ_RUNS)
test: fuzz-replay
fuzz-replay: $(FUZZ_REPLAYS)

$(BUILD)/tests/fuzz/%.replay: $(BUILD)/tests/fuzz/%.o $(BUILD)/tests/fuzz/replay.o $(BUILD)/libengine.a
	$(BRIEFLY)$(LINK) -o $@ $^ $(LIBRARIES)

$(FUZZ_REPLAYS): fuzz-replay-%: $(BUILD)/tests/fuzz/%.replay
	@$< tests/fuzz/corpus/$*/* > $<.log 2>&1 || { tail -n 40 $<.log; exit 1; }
	@tail -n 1 $<.log

$(BUILD)/tests/fuzz/%.fuzzer: $(BUILD)/tests/fuzz/%.o $(BUILD)/libengine.a
	$(BRIEFLY)$(LINK) -fsanitize=fuzzer -o $@ $^ $(LIBRARIES)

# What it finds goes to NAME.found/, and an input that fails to NAME.crash-*.
$(FUZZ_RUNS): fuzz-run-%: $(BUILD)/tests/fuzz/%.fuzzer
	@mkdir -p $(<:.fuzzer=.found)
	$< -max_total_time=$(FUZZ_SECONDS) -timeout=10 -close_fd_mask=3 $(FUZZ_OPTIONS) \
	    -artifact_prefix=$(<:fuzzer=) $(<:.fuzzer=.found) tests/fuzz/corpus/$*

fuzz-run-language: FUZZ_OPTIONS = -dict=$(BUILD)/../language.dict -max_len=512

$(BUILD)/language.dict: scripts/tools/write_dictionary.py $(BUILD)/builtins.json
	$(BRIEFLY)python3 $^ > $@

fuzz: $(BUILD)/language.dict | $(BUILD)/has-fuzz-packages
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/fuzz CC=clang-22 CXX=clang++-22 WERROR= \
	    CFLAGS='-O1 -g1 -fsanitize=fuzzer-no-link $(SANITIZERS) -D__SANITIZE_ADDRESS__' \
	    VECTOR_FLAGS='-O0 -fno-sanitize=all' $(FUZZ:%=fuzz-run-%)
