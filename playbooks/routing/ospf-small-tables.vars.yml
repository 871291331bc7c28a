border:
  processes:
    - process_id: 1
      areas:
        - area_id: "7"
          stub: {set: true, no_summary: true}
          ranges: [{address: 10.48.0.0, netmask: 255.255.240.0}]
inner:
  processes:
    - {process_id: 1, areas: [{area_id: "7", stub: {set: true}}]}
devices:
  ABR1: {ospf: "{{ border }}"}
  ABR2: {ospf: "{{ border }}"}
  PLANT: {ospf: "{{ inner }}"}
  YARD: {ospf: "{{ inner }}"}
