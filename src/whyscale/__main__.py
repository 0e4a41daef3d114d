from whyscale.cli import main

main()
