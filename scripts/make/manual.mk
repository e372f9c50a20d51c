# The table of built-in functions as JSON, and the manual page that is made from it.
$(BUILD)/list_builtins: $(BUILD)/scripts/tools/list_builtins.o $(FRONT_OBJECTS) $(ENGINE_OBJECTS)
	$(BRIEFLY)$(LINK) -o $@ $^ -ljansson $(LIBRARIES)

$(BUILD)/builtins.json: $(BUILD)/list_builtins
	$(BRIEFLY)$< > $@

$(BUILD)/tcalc-language.7: scripts/tools/write_manual.py man/tcalc-language.7.in src/repl/topics.txt \
                           $(BUILD)/builtins.json | $(BUILD)/has-manual-packages
	$(BRIEFLY)python3 $^ > $@

.PHONY: manual
manual: $(BUILD)/tcalc-language.7
