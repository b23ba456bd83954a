from tagahead_server.cli import main

main(prog_name="tagahead")
