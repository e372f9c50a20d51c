# The table of built-in functions as JSON, and the manual page that is made from it.
$(BUILD)/list_builtins: $(BUILD)/scripts/tools/list_builtins.o $(FRONT_OBJECTS) $(ENGINE_OBJECTS)
	$(LINK) -o $@ $^ -ljansson $(LIBRARIES)

$(BUILD)/builtins.json: $(BUILD)/list_builtins
	$< > $@
