version: 1
mirror: quay.example:443/mirror
modes: {pods: audit, subscriptions: audit, applicationSets: "off", patternsConfig: "off"}
