from legal_review_studio import main

raise SystemExit(main())
