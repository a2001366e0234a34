from breaker.cli.app import main

main()
