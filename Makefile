BIN := .venv/bin
C_FILES = $(shell find harness/native implementations -name '*.[ch]' -o -name '*.cc')

.PHONY: setup setup-vhdl run nightly publish test lint report clean

setup:
	@scripts/setup.sh

setup-vhdl:
	@scripts/setup-vhdl.sh

run:
	@scripts/setup.sh --for-run
	$(BIN)/lwcbench run --suite quick --with-published

nightly: setup
	$(BIN)/lwcbench nightly --resume

publish: setup
	$(BIN)/lwcbench run --suite published
	$(BIN)/lwcbench publish

test: setup
	@scripts/setup.sh --for-tests
	@scripts/setup-vhdl.sh --for-tests
	$(BIN)/pytest -q -n auto

lint: setup
	$(BIN)/ruff check . && $(BIN)/ruff format --check harness scripts
	$(BIN)/mypy && $(BIN)/lint-imports
	@$(BIN)/clang-format --dry-run --Werror $(C_FILES)

report:
	@scripts/setup.sh --for-run
	$(BIN)/lwcbench report

# Stored runs are the user's, and stay.
clean:
	rm -rf .venv .lwcbench reports/latest .mypy_cache .ruff_cache .pytest_cache .import_linter_cache
