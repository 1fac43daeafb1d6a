"""A language model as a module. Only `client`, `wire` and `failures` import the libraries that reach one."""
