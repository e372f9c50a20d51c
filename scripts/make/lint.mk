# `make lint` checks the format and runs the static analysers; `make format` mends the format.
# Both install the tools that they lack, the Python ones under build/.
LINT_TOOLS := $(BUILD)/lint-tools
PYTHON_TOOLS ?= $(LINT_TOOLS)/bin
CLANG_FORMAT ?= clang-format-22
CLANG_TIDY ?= clang-tidy-22

C_FILES = $(shell find src tests scripts -name '*.[ch]' -o -name '*.inc' -o -name '*.cpp')
SHELL_FILES = .ci/run $(shell find scripts tests -name '*.sh' -o -name '*.bash')
WITHOUT_CUDA := $(if $(GPU_OBJECTS),,src/gpu/% tests/gpu/%)
TIDY_RUNS := $(addprefix tidy/,$(filter-out $(WITHOUT_CUDA),$(call sources,src tests scripts)))
TIDY_FLAGS = $(if $(filter %.cpp,$<),-std=c++23,-std=gnu23 -fopenmp) $(DEFINES) $(CPPFLAGS) -DISA=baseline

.PHONY: lint format lint-packages lint-python-tools lint-format lint-python lint-shell $(TIDY_RUNS)
lint: lint-packages
	@$(MAKE) --no-print-directory --keep-going --output-sync \
	    $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc)) \
	    lint-format lint-python lint-shell $(TIDY_RUNS)

lint-packages:
	@scripts/packages.sh install build manual test lint

lint-python-tools: $(if $(filter $(LINT_TOOLS)/bin,$(PYTHON_TOOLS)),$(LINT_TOOLS)/installed)
$(LINT_TOOLS)/installed: | lint-packages
	python3 -m venv --clear $(@D) && $(@D)/bin/pip install --quiet ruff==0.17.8 mypy==2.5.0 numpy mpmath
	@touch $@

lint-format:
	@$(CLANG_FORMAT) --dry-run --Werror $(C_FILES)

lint-python: lint-python-tools
	$(PYTHON_TOOLS)/ruff check --quiet .
	$(PYTHON_TOOLS)/ruff format --quiet --check .
	$(PYTHON_TOOLS)/mypy --strict --cache-dir $(BUILD)/mypy --exclude scripts/oracle scripts
	$(PYTHON_TOOLS)/mypy --strict --cache-dir $(BUILD)/mypy-oracle scripts/oracle

lint-shell:
	@shellcheck $(SHELL_FILES)

# `make tidy/FILE` checks one file, unless it and its headers are as they were when it last passed.
$(TIDY_RUNS): tidy/%: $(BUILD)/%.tidy
$(BUILD)/%.tidy: % .clang-tidy
	@mkdir -p $(@D) && $(CC) $(TIDY_FLAGS) -MM -MP -MT $@ -MF $@.d $<
	$(BRIEFLY)$(CLANG_TIDY) --quiet $< -- $(TIDY_FLAGS) -fno-caret-diagnostics
	@touch $@

format: lint-packages lint-python-tools
	$(CLANG_FORMAT) -i $(C_FILES)
	$(PYTHON_TOOLS)/ruff format --quiet .
