# Nothing here may reach a cloud: no real keys, and no metadata service. Only `test-live` keeps your environment.
ifneq ($(MAKECMDGOALS),test-live)
export AWS_EC2_METADATA_DISABLED := true
export AWS_ACCESS_KEY_ID := dummy
export AWS_SECRET_ACCESS_KEY := dummy
export AWS_ENDPOINT_URL := http://127.0.0.1:9
endif

CARGO ?= cargo
VENV := target/venv
TOOLS := target/tools
PEERS := target/peers
# A copy, since `cargo bench` builds another in its place.
RELEASE := target/measured/iamready
CONDA := micromamba create --quiet --yes --override-channels --channel conda-forge --prefix
IAMREADY := $(CARGO) run --quiet --locked --
TESTS := $(CARGO) test --locked --test main --
DEMO := -f fixtures/demo/mgmt.yaml --against fixtures/demo/account.json --principal deployer
AZURE_PLANS := $(VENV)/bin/python -m tools.azure_plans $(TOOLS)/bin/tofu target/azure-providers/plugins
PRINCIPAL ?= self
SHARED ?= ../shared
# The folders of $(SHARED)/cases that must pass.
CASE_GROUPS := many honesty repository aws-plans azure-plans layers diagnose
FUZZ ?= arn policy condition template arm plan source repository layers log diagnosis
FUZZ_SECONDS ?= 600

.PHONY: demo test lint conformance interop faults differential fuzz bench test-live dist wheel try-install tables plans aks-module record record-azure drift tools

# A sample account that lacks one permission: the report, the fix, and the report with the fix.
demo:
	$(IAMREADY) check $(DEMO); test $$? = 1
	$(IAMREADY) policy $(DEMO) --missing --out target/demo
	cat target/demo/policy-1.json
	$(IAMREADY) check $(DEMO) --against target/demo/policy-1.json

test:
	$(CARGO) test --locked

lint: tools
	$(CARGO) fmt --check
	$(CARGO) clippy --locked --all-targets -- -D warnings
	$(TOOLS)/bin/cargo-deny --locked check licenses bans
	$(VENV)/bin/ruff check --no-cache tools
	$(VENV)/bin/ruff format --no-cache --check tools
	$(VENV)/bin/mypy --strict --cache-dir target/mypy tools

# Against recorded answers, and the vendors' files and cases of $(SHARED) where that folder exists.
conformance:
ifeq ($(wildcard $(SHARED)),)
	$(TESTS) conformance
	@echo "There is no $(SHARED): the tests listed as ignored and its cases were NOT run."
else
	IAMREADY_SHARED='$(abspath $(SHARED))' $(TESTS) --include-ignored --nocapture conformance
	for group in $(CASE_GROUPS); do \
		$(SHARED)/tools/run-cases --binary target/debug/iamready $(SHARED)/cases/$$group || exit; \
	done
endif

# Against outside programs, which the tests start on loopback. Chromium has to be on the PATH.
interop: tools
	$(TESTS) --ignored interop

faults:
	IAMREADY_FAULT_RUNS=1000 $(TESTS) --nocapture sturdy::faults

differential: $(PEERS)/installed
	$(TESTS) --ignored --nocapture differential

fuzz:
	FUZZ_SECONDS=$(FUZZ_SECONDS) tools/fuzz.sh $(FUZZ)

# Every row runs, and it fails at the end if any missed its target. A benchmark has to unwind, and
# would otherwise have all crates built both ways.
bench: $(PEERS)/installed $(VENV)/installed
	$(CARGO) build --release --locked
	mkdir -p $(dir $(RELEASE)) && cp target/release/iamready $(RELEASE)
	failed=0; \
	python3 tools/bench_files.py $(RELEASE) || failed=1; \
	IAMREADY_BINARY=$(RELEASE) CARGO_PROFILE_RELEASE_PANIC=unwind $(CARGO) bench --locked --bench main || failed=1; \
	python3 tools/bench_diagnose.py $(RELEASE) || failed=1; \
	$(VENV)/bin/python tools/bench_plans.py $(RELEASE) --shared '$(SHARED)' || failed=1; \
	exit $$failed

test-live:
	IAMREADY_LIVE_PRINCIPAL='$(PRINCIPAL)' $(TESTS) --ignored --nocapture on_your_account

dist:
	tools/dist.sh

wheel: $(VENV)/installed
	$(VENV)/bin/maturin build --release --out target/dist

try-install: $(VENV)/installed
	tools/try-install.sh package wheel

# Each table is made from those before it. The last reads the provider's machine code, on x86-64 Linux only.
tables: tools target/providers/installed
	$(VENV)/bin/python tools/tables.py
	$(VENV)/bin/python tools/cloudformation_table.py
	$(VENV)/bin/python -m tools.provider_table $(TOOLS)/bin/tofu target/providers/plugins

# Reads the checkouts in CHECKOUTS as text. RECORD=1 writes what it finds to data/upstream/calls.json.
drift:
	$(if $(CHECKOUTS),,$(error Name a folder of upstream checkouts: make drift CHECKOUTS=DIR))
	$(CARGO) build --quiet --locked
	python3 tools/drift.py target/debug/iamready '$(CHECKOUTS)' $(if $(RECORD),--record)

plans: tools target/providers/installed target/azure-providers/installed
	tools/plans.sh
	$(AZURE_PLANS)

# AKS_MODULE is a checkout of Azure/terraform-azurerm-aks. A correct use of it has to be ready.
aks-module: tools target/azure-providers/installed
	$(if $(AKS_MODULE),,$(error Name a checkout: make aks-module AKS_MODULE=DIR))
	$(AZURE_PLANS) --module '$(AKS_MODULE)' --out target/plans
	$(IAMREADY) check -f target/plans/aks-module.json -f target/plans/aks-module.tfplan

# The real provider against moto on loopback. RECORDINGS names folders of fixtures/recordings (default: all).
record: tools target/providers/installed
	$(VENV)/bin/python -m tools.record $(RECORDINGS)

# The real azurerm provider against a fake Azure on loopback. RECORDINGS names folders of fixtures/recordings-azure.
record-azure: tools
	test -d target/azurerm/plugins || $(CONDA) $(CURDIR)/target/azurerm terraform-provider-azurerm=4.74
	PYTHONPATH=tools $(VENV)/bin/python -m record_azure $(RECORDINGS)

tools: $(VENV)/installed $(TOOLS)/installed

$(VENV)/installed: tools/requirements.txt
	python3 -m venv $(VENV)
	$(VENV)/bin/pip install --quiet --requirement $<
	touch $@

$(TOOLS)/installed:
	$(CONDA) $(CURDIR)/$(TOOLS) opentofu=1.11 actionlint cargo-deny
	touch $@

target/providers/installed:
	$(CONDA) $(CURDIR)/target/providers terraform-provider-aws=6.46 terraform-provider-kubernetes=3.1 terraform-provider-helm=3.1
	touch $@

target/azure-providers/installed:
	$(CONDA) $(CURDIR)/target/azure-providers $(addprefix terraform-provider-,azurerm=4.74 azuread=3.8 null random time tls)
	touch $@

$(PEERS)/installed:
	python3 -m venv $(PEERS)/venv
	$(PEERS)/venv/bin/pip install --quiet aws-iam-tester==1.1.0 iam-policy-autopilot==0.3.0
	npm install --silent --prefix $(PEERS) @cloud-copilot/iam-simulate@0.1.173
	touch $@
