"""Array in, result out: nothing here knows where a series came from."""
