from songstudio.cli import main

raise SystemExit(main())
