# `make test`: each file in tests/unit is a cmocka program, and the rest drive the binary.
# `make sanitize` runs all of it again under AddressSanitizer and UndefinedBehaviorSanitizer.
UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/*.c))
UNIT_RUNS := $(UNIT_TESTS:=.run)
SANITIZERS := -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer

.PHONY: test unit-test transcript-test sanitize $(UNIT_RUNS)
test: unit-test transcript-test
	@echo "All tests passed."

# Tests run side by side, so idle threads must not spin.
test unit-test transcript-test: export OMP_WAIT_POLICY := passive

$(BUILD)/libengine.a: $(ENGINE_OBJECTS)
	$(BRIEFLY)rm -f $@ && $(AR) rcsT $@ $^

$(UNIT_TESTS:=.o): | $(BUILD)/has-test-packages
$(UNIT_TESTS): %: %.o $(BUILD)/libengine.a
	$(BRIEFLY)$(LINK) -o $@ $^ -lcmocka $(LIBRARIES)

unit-test: $(UNIT_RUNS)
$(UNIT_RUNS): %.run: %
	@$< > $<.log 2>&1 || { cat $<.log; exit 1; }
	@echo "$(notdir $<): $$(grep -c '^\[  *OK \]' $<.log) passed"

transcript-test: $(BUILD)/tcalc | $(addprefix $(BUILD)/has-,test-packages manual-packages plots-packages)
	@python3 tests/transcripts.py $< tests/transcripts/*.txt

# A finding has a status of its own, so that a test that expects an error cannot mistake it for one.
sanitize: export ASAN_OPTIONS := detect_leaks=1:allocator_may_return_null=1:exitcode=99
sanitize: export UBSAN_OPTIONS := print_stacktrace=1:exitcode=99
sanitize:
	@TCALC_SANITIZED=1 $(MAKE) --no-print-directory BUILD=$(BUILD)/sanitize \
	    CFLAGS='-O1 -g1 $(SANITIZERS)' VECTOR_FLAGS='$(filter-out -O%,$(VECTOR_FLAGS))' test
