"""What puts code in this process inside the world: its clock, files, DNS, HTTP clients and the guard."""
