image: quay.io/acme/web
tag: "1.4"
