devices:
  EDGE1:
    route_maps:
      - route_map: ISPA-OUT
        entries:
          - sequence: 10
            action: permit
            set:
              as_path: {prepend: {as_number: ["65050"]}}
          - sequence: 20
            action: permit
            set:
              as_path: {prepend: {as_number: ["65050", "65050", "65050"]}}
          - sequence: 30
            action: permit
            set:
              community: {number: "65110:703"}
          - sequence: 40
            action: permit
            set:
              as_path: {prepend: {as_number: ["65050"]}}
              community: {number: "65110:702"}
      - route_map: ISPB-OUT
        entries:
          - sequence: 10
            action: permit
            set:
              as_path: {prepend: {as_number: ["65050", "65050", "65050"]}}
          - sequence: 20
            action: permit
            set:
              as_path: {prepend: {as_number: ["65050", "65050"]}}
              community: {number: "65120:701"}
          - sequence: 30
            action: permit
            set:
              community: {number: "65120:701"}
          - sequence: 40
            action: permit
            set:
              community: {number: "65120:702"}
  EDGE2:
    route_maps:
      - route_map: ISPC-OUT
        entries:
          - sequence: 10
            action: permit
            set:
              as_path: {prepend: {as_number: ["65050", "65050", "65050"]}}
          - sequence: 20
            action: permit
            set:
              as_path: {prepend: {as_number: ["65050", "65050"]}}
              community: {number: "65130:703"}
          - sequence: 30
            action: permit
            set:
              community: {number: "65130:703"}
          - sequence: 40
            action: permit
            set:
              as_path: {prepend: {as_number: ["65050", "65050", "65050"]}}
              community: {number: "65130:703"}
      - route_map: ISPD-OUT
        entries:
          - sequence: 10
            action: permit
            set:
              community: {number: "65140:701"}
          - sequence: 20
            action: permit
            set:
              community: {number: "65140:701"}
          - sequence: 40
            action: permit
            set:
              community: {number: "65140:702"}
