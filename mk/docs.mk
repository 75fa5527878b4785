# `make docs` writes the tables of facts, settings and checks into the files that show them.

generated_docs := docs/checks.md docs/configuration.md docs/report.md docs/report.schema.json \
    docs/man/gpucheck.1 docs/man/gpucheck.conf.5 etc/gpucheck.conf

.PHONY: docs

docs: build/docgen ## bring the docs' tables, the report's schema and the example configuration up to date
	@for file in $(generated_docs); do \
	    $< $$file >build/docgen.out && cp build/docgen.out $$file || exit; done

test-programs: build/docgen

build/docgen: $(patsubst %,build/%.o,$(wildcard src/docgen/*.c)) $(gpucheck_objects)
	$(call say,LINK)$(CC) $(LDFLAGS) -o $@ $^ $(cuda_libs) $(host_libs)
