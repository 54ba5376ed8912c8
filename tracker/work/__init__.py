"""Work outside a request: the duties that other parts register, and the worker that does them."""
