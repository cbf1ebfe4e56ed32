from pyprobe.cli.main import main

main()
