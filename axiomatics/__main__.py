from axiomatics.cli.app import main

main()
