"""Where jobs run: local processes that keep the compilers warm, or a Dask cluster."""
