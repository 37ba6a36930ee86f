from curvesmith.cli.main import main

main()
